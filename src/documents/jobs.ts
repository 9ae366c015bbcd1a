import { type ConversionRequest, type ConverterAssets, type PackedDocument, packDocument } from './document.ts'
import { type Excerpt, type ExcerptRequest, takeExcerpt } from './excerpt.ts'

export type DocumentJobs = {
  convert(request: ConversionRequest): Promise<PackedDocument>
  excerpt(request: ExcerptRequest): Excerpt
}

export const documentJobs = (assets: ConverterAssets): DocumentJobs => ({
  async convert(request) {
    const { convertDocument } = await import('./convert.ts')
    return packDocument(await convertDocument(request, assets))
  },
  excerpt: takeExcerpt,
})
