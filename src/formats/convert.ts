import type { ConversionRequest, ConverterAssets, Document } from '../documents/document.ts'
import { DocumentFailure } from '../documents/problems.ts'
import { decodeSource } from './decode.ts'
import { binaryMediaType, detectKind } from './detect.ts'
import { convertText } from './text/convert-text.ts'

/** Converters are imported on demand, so that a text file never loads pdf.js. */
export async function convertDocument(request: ConversionRequest, assets: ConverterAssets): Promise<Document> {
  const document = await convertByKind(request, assets)
  if (request.pages && document.format !== 'PDF') {
    throw new DocumentFailure({ code: 'pages-need-pdf', format: document.format })
  }
  if (!/\S/.test(document.text)) throw new DocumentFailure({ code: 'empty' })
  return document
}

async function convertByKind(request: ConversionRequest, assets: ConverterAssets): Promise<Document> {
  switch (await detectKind(request)) {
    case 'text':
      return convertText(request)
    case 'html': {
      const { convertHtml } = await import('./html/convert-html.ts')
      const { text, ...encoding } = decodeSource(request, 'html')
      return { ...convertHtml(text, request), ...encoding }
    }
    case 'pdf': {
      const { convertPdf } = await import('./pdf/convert-pdf.ts')
      return convertPdf(request, assets)
    }
    case 'office': {
      const { convertOffice } = await import('./office/convert-office.ts')
      return (await convertOffice(request, assets)) ?? refuseBinary(request.bytes)
    }
    case 'binary':
      return refuseBinary(request.bytes)
  }
}

async function refuseBinary(bytes: Uint8Array): Promise<never> {
  const mediaType = await binaryMediaType(bytes)
  throw new DocumentFailure(mediaType ? { code: 'binary', mediaType } : { code: 'binary' })
}
