import {
  type ConversionRequest,
  type ConverterAssets,
  type PackedDocument,
  packDocument,
} from '../documents/document.ts'
import { type Excerpt, type ExcerptRequest, takeExcerpt } from '../documents/excerpt.ts'

export type DocumentJobs = {
  convert(request: ConversionRequest): Promise<PackedDocument>
  excerpt(request: ExcerptRequest): Excerpt
}

export const documentJobs = (assets: ConverterAssets): DocumentJobs => ({
  async convert(request) {
    const { convertDocument } = await import('../formats/convert.ts')
    return packDocument(await convertDocument(request, assets))
  },
  excerpt: takeExcerpt,
})
