/** DSH cuts a tool result at this size by default, so no more than this of any text would have got in. */
const HOST_RESULT_BYTES = 50_000

/** How many characters of a text DSH would have let into the conversation in one result. */
export const admittedChars = (chars: number, bytes: number): number =>
  bytes <= HOST_RESULT_BYTES ? chars : Math.floor((chars * HOST_RESULT_BYTES) / bytes)
