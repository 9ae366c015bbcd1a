import { makeZip, relationships } from './make-office.ts'

const OPEN_XML = 'http://schemas.openxmlformats.org'
const NAMESPACES = `xmlns:p="${OPEN_XML}/presentationml/2006/main" xmlns:a="${OPEN_XML}/drawingml/2006/main" xmlns:r="${OPEN_XML}/officeDocument/2006/relationships"`

/** One untitled slide for each string. */
export function makePptx(slides: string[]): Buffer {
  const path = (index) => `slides/slide${slides.length - index}.xml`
  const list = slides.map((_, index) => `<p:sldId id="${256 + index}" r:id="rId${index + 1}"/>`)
  const slide = (text) =>
    `<p:sld ${NAMESPACES}><p:cSld><p:spTree><p:sp><p:txBody><a:p><a:r><a:t>${text}</a:t></a:r></a:p></p:txBody></p:sp></p:spTree></p:cSld></p:sld>`
  return makeZip({
    '[Content_Types].xml': `<Types xmlns="${OPEN_XML}/package/2006/content-types"><Override PartName="/ppt/presentation.xml" ContentType="application/vnd.openxmlformats-officedocument.presentationml.presentation.main+xml"/></Types>`,
    '_rels/.rels': relationships([['officeDocument', 'ppt/presentation.xml']]),
    'ppt/presentation.xml': `<?xml version="1.0"?><p:presentation ${NAMESPACES}><p:sldIdLst>${list.join('')}</p:sldIdLst></p:presentation>`,
    'ppt/_rels/presentation.xml.rels': relationships(slides.map((_, index) => ['slide', path(index)])),
    ...Object.fromEntries(slides.map((text, index) => [`ppt/${path(index)}`, slide(text)])),
  })
}

export function makeOdp(slides: string[]): Buffer {
  const namespaces = Object.entries({ office: 'office', text: 'text', draw: 'drawing' })
    .map(([prefix, name]) => `xmlns:${prefix}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`)
    .join(' ')
  const pages = slides.map(
    (text) => `<draw:page><draw:frame><draw:text-box><text:p>${text}</text:p></draw:text-box></draw:frame></draw:page>`,
  )
  return makeZip({
    mimetype: 'application/vnd.oasis.opendocument.presentation',
    'content.xml': `<office:document-content ${namespaces}><office:body><office:presentation>${pages.join('')}</office:presentation></office:body></office:document-content>`,
  })
}
