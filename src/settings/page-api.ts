import type { CallProgress } from '../common/progress.ts'
import type { Savings } from '../savings/savings.ts'
import type { ModelSetting } from './fields.ts'

export type Route = Omit<ModelSetting, 'nickname' | 'whenToUse'>

export interface ModelLimit {
  window: number
  hostWindow: number | null
  /** The host's figure looks like its default for a model that it knows nothing about. */
  guessed: boolean
  limitChars: number
}

export type TestResult = { seconds: number } | TestFailure

/** Unless it is exact, the model took this many tokens and may take more. */
export type MeasureResult = { tokens: number; isExact: boolean } | TestFailure

export type TestFailure = {
  reason: 'transient' | 'login' | 'credit' | 'gone' | 'not-served' | 'thinking-level' | 'timeout' | 'no-answer'
  detail: string
}

export interface SavingsReport {
  savings: Savings
  /** Whether the counts outlast a restart. */
  kept: boolean
}

/** What the settings page can ask of the host half. */
export interface PageApi {
  limit: { payload: Route & { contextFillPercent: number }; result: ModelLimit }
  test: { payload: Route; result: TestResult }
  measure: { payload: Route; result: MeasureResult }
  progress: { payload: { callId: string }; result: CallProgress | null }
  savings: { payload: object; result: SavingsReport }
  'reset-savings': { payload: object; result: SavingsReport }
}
