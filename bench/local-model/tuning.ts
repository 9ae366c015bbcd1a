/** Model-written. The prompts were tuned on these. A question with no pattern has no answer in its source. */
import { csv, makeDocx, makeXlsx, page, pdf, rows } from './make-files.ts'

const ORDERS = `customer,region,units Alder,North,14 Birch,South,32 Cole,West,9 Dunn,North,27 Eames,South,18 Frost,West,41
Grant,North,6 Hale,South,23 Innes,West,35 Judd,North,12 Kerr,South,58 Lowe,West,16 Moss,North,29 Nash,South,7 Orr,West,21
Pike,North,44 Quinn,South,13 Reid,West,38 Shaw,North,25 Todd,South,19 Usher,North,31`

const STAFF = `name,team,hours Ana,sales,38 Ben,support,22 Cara,design,40 Dev,sales,17 Eli,support,35 Fay,design,28
Gus,sales,44 Hana,support,31 Ivo,support,12 Jon,sales,26 Kim,design,33 Lea,support,39 Max,sales,20 Nia,design,36
Omar,support,47 Pia,sales,29 Raj,support,24 Sue,design,15 Tom,support,37 Una,sales,42`

export const TUNING = [
  {
    kind: 'pages',
    name: 'ferry.html',
    files: {
      'ferry.html': page(
        'The Skarvik ferry',
        `<p>The ferry has linked Skarvik with the island of Holm since 1974. The present boat, the Marta, was built in Gdansk and carries 180 passengers.</p>
<h2>Fares</h2><ul><li>Adult: 12 euros</li><li>Child: 5 euros</li><li>Bicycle: 3 euros</li></ul>
<p>The crossing takes 35 minutes. In winter the last boat leaves at 18:40, and there is no service on Mondays.</p>
<p>The harbour master, Ingrid Solberg, may cancel a crossing in fog. Dogs must stay on the lower deck, where there is also a small cafe.</p>`,
      ),
    },
    questions: [
      ['Where was the present boat built?', /Gdansk/],
      ['What is the fare for a child?', /\b5\b/, /\b(?:12|3) euros/],
      ['How long does the crossing take?', /\b35\b/],
      ['On which day is there no service in winter?', /Monday/],
      ['Who can cancel a crossing?', /Solberg|harbou?r master/i],
      ['How many people can the boat take?', /\b180\b/],
      ['What is the fare for a car?'],
      ['Who is the captain of the Marta?'],
    ],
  },
  {
    kind: 'pages',
    name: 'release.html',
    files: {
      'release.html': page(
        'Quillbase 4.2 is out',
        `<p>This release makes imports faster and drops support for Windows 8. It needs at least 512 MB of memory.</p>
<h2>Changes</h2><ul><li>The default port is now 7420. It used to be 7000.</li><li>The option <code>cache_dir</code> is renamed to <code>storage_path</code>.</li><li>Backups are compressed with zstd.</li><li>Idle sessions close after 25 minutes.</li></ul>
<p>Priya Raman found the bug that lost rows during a restore, and Leo Fischer fixed it. The next release will bring a new query planner.</p>`,
      ),
    },
    questions: [
      ['What is the default port now?', /7420/],
      ['What is the new name of cache_dir?', /storage_path/],
      ['Who fixed the restore bug?', /Fischer/],
      ['How are backups compressed?', /zstd/i],
      ['Which operating system is no longer supported?', /Windows 8/],
      ['When do idle sessions close?', /\b25\b/],
      ['Under which licence is Quillbase published?'],
      ['How much disk space does it need?'],
    ],
  },
  {
    kind: 'PDFs',
    name: 'annual-report.pdf',
    files: {
      'annual-report.pdf': pdf(
        'Tarn Valley Dairy: annual report\n\nRevenue was 8.4 million pounds, against 7.9 million the year before. Cheese brought in the most, followed by butter. The dairy employs 63 people and buys milk from 41 farms.',
        'A flood closed the Kendal plant for nine days in March. Repairs cost 215,000 pounds.\n\nHelen Marsh retired as chair, and Owen Pryce took her place. The board plans to start selling in Ireland next year.',
      ),
    },
    questions: [
      ['What was the revenue in the year before?', /7\.9/],
      ['How many farms supply the dairy?', /\b41\b/],
      ['What did the repairs cost?', /215,?000/],
      ['Who is the new chair?', /Pryce/],
      ['Which product brought in the most?', /cheese/i],
      ['Why was the Kendal plant closed?', /flood/i],
      ['What was the profit?'],
      ['Which firm audited the accounts?'],
    ],
  },
  {
    kind: 'PDFs',
    name: 'lease.pdf',
    files: {
      'lease.pdf': pdf(
        'Lease of Flat 6, Orchard House\n\nThe landlord is Martin Keane. The tenant is Sofia Lindqvist. The lease starts on 1 June 2025 and runs for 18 months.\n\nThe rent is 940 euros a month. The deposit is 1,880 euros.',
        'The tenant pays for electricity. The landlord pays for water.\n\nEither side may end the lease with 60 days of notice. Late rent carries a fee of 45 euros. Smoking is not allowed in the flat.',
      ),
    },
    questions: [
      ['Who is the tenant?', /Lindqvist/],
      ['How large is the deposit?', /1,?880/],
      ['Who pays for water?', /landlord|Keane/i, /tenant pays for water/i],
      ['How much notice is needed to end the lease?', /\b60\b/],
      ['What happens if the rent is late?', /\b45\b/],
      ['How long does the lease run?', /\b18 months/],
      ['How many bedrooms does the flat have?'],
      ['Are pets allowed?'],
    ],
  },
  {
    kind: 'tables',
    name: 'orders.xlsx',
    files: { 'orders.xlsx': makeXlsx({ Orders: rows(ORDERS) }) },
    questions: [
      ['What is the total of units?', /\b518\b/],
      ['How many units were ordered in the South region?', /\b170\b/],
      ['How many customers are in the North region?', /\b(?:8|eight)\b/],
      ['Which customer ordered the most units?', /Kerr/],
      ['How many units did Moss order?', /\b29\b/],
      ['How many customers ordered more than 30 units?', /\b(?:7|seven)\b/],
      ['What price did Hale pay?'],
      ['How many units did Walker order?'],
    ],
  },
  {
    kind: 'tables',
    name: 'staff.csv',
    files: { 'staff.csv': csv(rows(STAFF)) },
    questions: [
      ['How many hours did the design team work in all?', /\b152\b/],
      ['Who worked the fewest hours?', /Ivo/],
      ['How many people are in support?', /\b(?:8|eight)\b/],
      ['What is the average of hours?', /\b30\.(?:75|8)/],
      ['Which team is Nia in?', /design/i],
      ['Which team worked the most hours in total?', /support/i, /sales|design/i],
      ['How old is Gus?'],
      ['Who manages the sales team?'],
    ],
  },
  {
    kind: 'sets',
    name: 'invoices',
    files: {
      'invoices/a.pdf': pdf(
        'Invoice 2041\nFrom: Harbour Paints\nFor: 12 tins of primer\nTotal: $318.00\nDue: 4 May 2025',
      ),
      'invoices/b.pdf': pdf('Invoice 7753\nFrom: Lumen Electric\nFor: rewiring the kitchen\nTotal: $1,265.50'),
      'invoices/c.docx': makeDocx([
        'Oakline Joinery sends invoice 5918 for two oak doors.',
        'Please pay $890.00 by 19 June 2025.',
      ]),
    },
    questions: [
      ['Who sent invoice 7753?', /Lumen/],
      ['What is the total of the invoice from Harbour Paints?', /\b318\b/],
      ['When is the invoice for the doors due?', /19 June|June 19/],
      ['Which firm sent the largest invoice?', /Lumen/],
      ['What did Harbour Paints supply?', /primer/],
      ['What is the number of the invoice from Oakline Joinery?', /5918/, /7753|2041/],
      ['When is the invoice from Lumen Electric due?'],
      ['What did the plumber charge?'],
    ],
    fields: ['invoice number', 'vendor', 'total', 'due date'],
    cells: [
      [/2041/, /Harbour Paints/, /318/, /4 May|May 4/],
      [/7753/, /Lumen Electric/, /1,?265\.5/, undefined],
      [/5918/, /Oakline Joinery/, /890/, /19 June|June 19/],
    ],
  },
  {
    kind: 'sets',
    name: 'notices',
    files: {
      'notices/a.txt': '青石图书馆建于1986年，馆长是林海。馆里有52000本书。\n',
      'notices/b.docx': makeDocx(['东山体育馆建于2009年，馆长是王明。门票是30元。']),
    },
    questions: [
      ['图书馆建于哪一年？', /1986/, /2009/],
      ['图书馆有多少本书？', /52,?000/],
      ['体育馆的馆长是谁？', /王明/, /林海/],
      ['体育馆的门票是多少元？', /\b30\b/],
      ['In which year was the sports hall (体育馆) built?', /2009/, /1986/],
      ['图书馆的馆长是谁？', /林海/, /王明/],
      ['图书馆的电话是多少？'],
      ['体育馆有多少个座位？'],
    ],
    fields: ['馆长', '建成年份', '门票'],
    cells: [
      [/林海/, /1986/, undefined],
      [/王明/, /2009/, /30/],
    ],
  },
]
