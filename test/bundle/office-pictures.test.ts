import { expect, test } from 'vitest'
import { startPlugin } from '../support/fixtures.ts'
import { makeRawDocx, relationships, wordParagraph } from '../support/make-office.ts'
import { makeScreenshot } from '../support/make-scan.ts'

const picture = (id) =>
  `<w:p><w:r><w:pict><v:shape style="width:4in;height:4in"><v:imagedata r:id="rId${id}"/></v:shape></w:pict></w:r></w:p>`

test('sends the text of a picture in a Word file, and warns of one that was not read', async () => {
  const docx = makeRawDocx(wordParagraph('Fees') + picture(1) + picture(2), {
    'word/_rels/document.xml.rels': relationships([
      ['image', 'media/a.png'],
      ['image', 'media/b.emf'],
    ]),
    'word/media/a.png': await makeScreenshot(['The harbour fee is 412 pounds', 'for each night at the pier']),
    'word/media/b.emf': 'a drawing',
  })
  const host = await startPlugin({ files: { 'fees.docx': docx } })
  const result = await host.squeeze({ file: 'fees.docx' })
  expect(JSON.stringify(host.requests)).toContain('The harbour fee is 412 pounds')
  expect(JSON.stringify(result)).toContain('1 large picture not read by OCR')
}, 120_000)
