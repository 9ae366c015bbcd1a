/** How models mark the reasoning that a server has left in their answer. */
const MARKERS: { opens: RegExp; closes: RegExp }[] = [
  ...['think', 'thinking', 'thought', 'reasoning', 'seed:think'].map((tag) => ({
    opens: new RegExp(`<${tag}>`, 'i'),
    closes: new RegExp(`</${tag}>`, 'gi'),
  })),
  // Mistral, Cohere and Kimi.
  { opens: /\[THINK\]/, closes: /\[\/THINK\]/g },
  { opens: /<\|START_THINKING\|>/, closes: /<\|END_THINKING\|>/g },
  { opens: /◁think▷/, closes: /◁\/think▷/g },
  // Gemma, in its two generations.
  { opens: /<\|channel>thought/, closes: /<channel\|>/g },
  { opens: /<unused94>thought/, closes: /<unused95>/g },
  // gpt-oss, with its special tokens and from a server that drops them.
  {
    opens: /(?:<\|start\|>assistant)?<\|channel\|>(?:analysis|commentary)/,
    closes: /<\|channel\|>final<\|message\|>/g,
  },
  { opens: /analysis(?=\p{Lu})/u, closes: /assistantfinal/g },
]
/** What Cohere and gpt-oss put around the answer itself. */
const ANSWER_OPENING = /^(?:<\|START_(?:RESPONSE|TEXT)\|>|(?:<\|start\|>assistant)?<\|channel\|>final<\|message\|>)/
const ANSWER_CLOSING = /<\|(?:END_RESPONSE|END_TEXT|return|end)\|>$/
const QUOTATION_MARKS = ['""', '``', '“”', '„“', '«»', '「」', '『』']
const MAX_MARKER_CHARS = 60
const LINE_CHARS = 2000
const COPIED_CHARS = 12

/**
 * Removes the reasoning that a reply begins with, and nothing else: further on, such a marker is what the answer talks
 * about. Some chat templates supply the opening marker themselves, so a closing one alone can end reasoning too.
 */
export function withoutReasoning(reply: string, prompt: string): string {
  let rest = reply.trim()
  for (
    let end = leadingBlockEnd(rest, prompt) ?? loneMarkerEnd(rest, prompt);
    end;
    end = leadingBlockEnd(rest, prompt)
  ) {
    rest = rest.slice(end).trimStart()
  }
  const answer = rest.replace(ANSWER_OPENING, '')
  return (answer.length < reply.trim().length ? answer.replace(ANSWER_CLOSING, '') : answer).trim()
}

function leadingBlockEnd(reply: string, prompt: string): number | undefined {
  const marker = MARKERS.find(({ opens }) => reply.slice(0, MAX_MARKER_CHARS).search(opens) === 0)
  if (!marker) return undefined
  let last: RegExpExecArray | undefined
  for (last of reply.matchAll(marker.closes)) if (!isMentioned(reply, last, prompt)) break
  if (last) return last.index + last[0].length
  // With no end, the reply is all reasoning, unless what opened it was a plain word.
  return /^\p{L}/u.test(reply) ? undefined : reply.length
}

function loneMarkerEnd(reply: string, prompt: string): number | undefined {
  for (const { opens, closes } of MARKERS) {
    const [match] = reply.matchAll(closes)
    if (!match || isMentioned(reply, match, prompt)) continue
    const before = reply.slice(0, match.index)
    const isPaired = opens.test(before)
    const isInCode = before.split('```').length % 2 === 0
    if (!isPaired && !isInCode) return match.index + match[0].length
  }
  return undefined
}

/** Whether the marker stands as a word in a sentence, in quotation marks, or as the material has it. */
function isMentioned(reply: string, { 0: marker, index }: RegExpExecArray, prompt: string): boolean {
  const end = index + marker.length
  const before =
    reply
      .slice(Math.max(0, index - LINE_CHARS), index)
      .split('\n')
      .at(-1) ?? ''
  const [after = ''] = reply.slice(end, end + LINE_CHARS).split('\n', 1)
  const isQuoted = QUOTATION_MARKS.some(([opening = '', closing = '']) => {
    const isOpen =
      opening === closing
        ? before.split(opening).length % 2 === 0
        : before.lastIndexOf(opening) > before.lastIndexOf(closing)
    return isOpen && after.includes(closing)
  })
  const midSentence = /^ \p{Ll}/u.test(after) || (/[^.!?。！？\s] $/.test(before) && /^(?: |$)/.test(after))
  const endsClause = /^[.,;:)'’，。、；）]/.test(after)
  const inUnspacedText = /\p{Lo}$/u.test(before) && /^\p{Lo}/u.test(after)
  const isCopied = index >= COPIED_CHARS && prompt.includes(reply.slice(index - COPIED_CHARS, end))
  return isQuoted || midSentence || endsClause || (inUnspacedText && prompt.includes(marker)) || isCopied
}
