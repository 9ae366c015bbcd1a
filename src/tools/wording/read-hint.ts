export const READ_HINT = {
  inError: 'The squeeze tool reads PDFs and Office files: give it this path as `file`, with your question.',
  // DSH may not let us see whether a program can call squeeze.
  afterProgram:
    'The squeeze tool reads the PDFs and Office files that `read` refuses. If it is among your tools, give it the path as `file`, with your question.',
}
