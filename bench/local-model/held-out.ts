/** Model-written, with the tuning set and before any run. Never tune on these, nor read their replies while tuning. */
import { makeDocx, makeXlsx, page, pdf, rows } from './make-files.ts'

const PARCELS = `driver,depot,parcels Abel,Leeds,46 Bose,York,19 Cruz,Hull,33 Diaz,Leeds,27 Egan,York,52 Ford,Hull,11
Gill,Leeds,38 Hart,York,24 Iqbal,Hull,61 Jones,Leeds,15 Khan,York,43 Lund,Hull,29 Mehta,Leeds,34 Novak,York,8 Owen,Hull,22
Park,Leeds,49 Rossi,York,36 Silva,Leeds,17 Tran,Leeds,41 Vega,York,26 Webb,Leeds,13 Young,Hull,55`

export const HELD_OUT = [
  {
    kind: 'pages',
    name: 'museum.html',
    files: {
      'museum.html': page(
        'Visit the Clock Museum',
        `<p>The museum was founded in 1962 by the watchmaker Emil Varga. It shows 740 clocks, of which the oldest was made in Augsburg.</p>
<h2>Tickets</h2><ul><li>Adult: 16 francs</li><li>Student: 9 francs</li><li>Audio guide: 4 francs</li></ul>
<p>A guided tour starts at 14:30 and lasts 50 minutes. The museum is closed on Wednesdays.</p>
<p>The curator, Nadia Brun, repairs clocks in a workshop on the top floor. Large bags must be left in the lockers beside the shop.</p>`,
      ),
    },
    questions: [
      ['Who founded the museum?', /Varga/],
      ['What does a student ticket cost?', /\b9\b/, /\b(?:16|4) francs/],
      ['Where does the oldest clock come from?', /Augsburg/],
      ['How long is the guided tour?', /\b50\b/],
      ['On which day can the museum not be visited?', /Wednesday/],
      ['Where should visitors put large bags?', /lockers/],
      ['How many visitors come each year?'],
      ['Who designed the building?'],
    ],
  },
  {
    kind: 'PDFs',
    name: 'inspection.pdf',
    files: {
      'inspection.pdf': pdf(
        'Inspection of the Wray footbridge\n\nThe bridge is 86 metres long and was last painted in 2011. Carla Mendes inspected it, and Peter Holt approved this report. Of 240 bolts, 17 were found loose.',
        'Road salt has caused rust on the north rail. The deck is sound.\n\nA new rail would cost 38,500 pounds, and painting 12,200 pounds. The work should be done in September, when the river is low.',
      ),
    },
    questions: [
      ['How many bolts were loose?', /\b17\b/],
      ['Who approved the report?', /Holt/],
      ['What caused the rust?', /salt/i],
      ['What would painting cost?', /12,?200/],
      ['In which month should the work be done?', /September/],
      ['How long is the bridge?', /\b86\b/],
      ['In which year was the bridge built?'],
      ['Which company will do the work?'],
    ],
  },
  {
    kind: 'tables',
    name: 'parcels.xlsx',
    files: { 'parcels.xlsx': makeXlsx({ Deliveries: rows(PARCELS) }) },
    questions: [
      ['How many parcels were delivered altogether?', /\b699\b/],
      ['What is the total of parcels for the Hull depot?', /\b211\b/],
      ['How many drivers work at Leeds?', /\b(?:9|nine)\b/],
      ['Which driver delivered the most parcels?', /Iqbal/],
      ['How many parcels did Khan deliver?', /\b43\b/],
      ['How many drivers delivered fewer than 20 parcels?', /\b(?:6|six)\b/],
      ['How many miles did Gill drive?'],
      ['At which depot does Murphy work?'],
    ],
  },
  {
    kind: 'sets',
    name: 'applicants',
    files: {
      'applicants/a.pdf': pdf('Name: Rosa Klein\nCity: Bremen\nPost: nurse\nSalary wanted: 41,000 euros'),
      'applicants/b.docx': makeDocx([
        'My name is Tariq Aziz and I live in Lyon.',
        'I am applying for the post of cook.',
      ]),
      'applicants/c.txt': 'Mina Sato, of Porto, applies to be our accountant. She asks for 56,500 euros.\n',
    },
    questions: [
      ['Who applies to be a cook?', /Aziz/],
      ['What salary does Mina Sato ask for?', /56,?500/],
      ['In which city does the nurse live?', /Bremen/],
      ['What salary does Tariq Aziz want?'],
    ],
    fields: ['name', 'city', 'post', 'salary'],
    cells: [
      [/Rosa Klein/, /Bremen/, /nurse/i, /41,?000/],
      [/Tariq Aziz/, /Lyon/, /cook/i, undefined],
      [/Mina Sato/, /Porto/, /accountant/i, /56,?500/],
    ],
  },
  {
    kind: 'sets',
    name: 'schools',
    files: {
      'schools/a.txt': '南河小学有640名学生，校长是张文。学费是800元。\n',
      'schools/b.docx': makeDocx(['北山中学有1250名学生，校长是李平。']),
    },
    questions: [
      ['北山中学有多少名学生？', /1,?250/, /640/],
      ['南河小学的校长是谁？', /张文/, /李平/],
      ['南河小学的学费是多少元？', /800/],
      ['北山中学有多少名老师？'],
    ],
    fields: ['校长', '学生人数', '学费'],
    cells: [
      [/张文/, /640/, /800/],
      [/李平/, /1,?250/, undefined],
    ],
  },
]
