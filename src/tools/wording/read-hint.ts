export const READ_HINT =
  'The squeeze tool reads PDFs and Office files: give it this path as `file`, with your question.'
