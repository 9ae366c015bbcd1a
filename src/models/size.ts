import { estimateTokens } from './tokens.ts'

/** Both count: the model's window is in tokens, and the host judges a request by its characters. */
export interface Size {
  chars: number
  tokens: number
}

export const NO_SIZE: Size = { chars: 0, tokens: 0 }

export const sizeOf = (text: string, start = 0, end = text.length): Size => ({
  chars: end - start,
  tokens: estimateTokens(text, start, end),
})

export const addSizes = (a: Size, b: Size): Size => ({ chars: a.chars + b.chars, tokens: a.tokens + b.tokens })

export const scaleSize = ({ chars, tokens }: Size, factor: number): Size => ({
  chars: chars * factor,
  tokens: tokens * factor,
})

export const smallerSize = (a: Size, b: Size): Size => ({
  chars: Math.min(a.chars, b.chars),
  tokens: Math.min(a.tokens, b.tokens),
})

/** The share of `room` that `size` takes. Over 1, it does not fit. */
export const loadOf = (size: Size, room: Size): number =>
  room.chars > 0 && room.tokens > 0 ? Math.max(size.chars / room.chars, size.tokens / room.tokens) : Infinity
