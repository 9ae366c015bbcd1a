import { asBuffer, type Format } from '../format.ts'

/** Known by its keys, wherever they stand, since an address need not end in `.ipynb`. */
export const notebook: Format = {
  accepts: ({ head, bytes, name }) =>
    /\.ipynb$/i.test(name) ||
    (/^(?:\xef\xbb\xbf)?\s*\{/.test(head) &&
      ['"nbformat"', '"cell_type"'].every((key) => asBuffer(bytes).includes(key))),
  convert: async (input) => (await import('./convert-notebook.ts')).convertNotebook(input),
}
