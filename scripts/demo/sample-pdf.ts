import { buffer } from 'node:stream/consumers'
import PDFDocument from 'pdfkit'

export const SAMPLE_NAME = 'ferry-report.pdf'
export const SAMPLE_QUESTION = 'Why was the Heron withdrawn, and what did its repair cost?'
export const SAMPLE_SEARCH = 'Heron'

const MONTHS = 'January February March April May June July August September October November December'.split(' ')
const ROUTES = ['North Quay', 'Long Island', 'Salt Marsh', 'Old Harbour', 'Lighthouse', 'Mill Point', 'East Sands']
const EVENTS: Record<string, string> = {
  March: 'A new ticket office opened at North Quay, and queues fell to four minutes on average.',
  August:
    'The Heron was withdrawn on 14 August because a diver found a crack in its port propeller shaft. The repair of the Heron cost 48,750 crowns and took nineteen days.',
  November: 'Fog closed the Lighthouse route on six mornings, and season tickets were extended by a week.',
}

/** The yearly report of a ferry company that does not exist. */
export function makeSamplePdf(): Promise<Buffer> {
  const pdf = new PDFDocument({ autoFirstPage: false, info: { Title: 'Ferry report', CreationDate: new Date(0) } })
  for (const [month, name] of MONTHS.entries()) {
    pdf.addPage().fontSize(18).text(`Operations in ${name}`).moveDown().fontSize(10)
    for (const [index, route] of ROUTES.entries()) {
      const sailings = 180 + ((month * 37 + index * 53) % 90)
      const passengers = (sailings * (41 + ((month * 7 + index * 11) % 30))).toLocaleString('en-US')
      pdf.text(
        `On the ${route} route there were ${sailings} sailings, which carried ${passengers} passengers. ${88 + ((month + index * 5) % 11)}% of them left within five minutes of the timetable. Crews logged ${(month * 3 + index) % 9} minor faults, all of them mended at the quay before the next morning. Fuel use stayed within the plan, and the landing stage passed its monthly inspection without remarks.`,
      )
      pdf.moveDown()
    }
    pdf.text(EVENTS[name] ?? 'Nothing else of note happened this month.')
  }
  pdf.end()
  return buffer(pdf)
}
