import type { CallProgress } from '../common/progress.ts'
import type { FailureCause } from '../models/failure-cause.ts'
import type { Savings } from '../savings/savings.ts'
import type { SettingFault } from '../settings/faults.ts'
import type { ModelSetting } from '../settings/fields.ts'

export type Route = Omit<ModelSetting, 'nickname' | 'whenToUse'>

export interface ModelLimit {
  window: number
  hostWindow: number | null
  /** The host's figure looks like its default for a model that it knows nothing about, and its server has shown no other. */
  guessed: boolean
  limitChars: number
}

/** The time is that of the answer alone, without the wait for the provider. */
type TestResult = { seconds: number } | TestFailure

/** Unless it is exact, the model took this many tokens and may take more. */
type MeasureResult = { tokens: number; isExact: boolean; stoppedBy?: TestFailure } | TestFailure

export type TestFailure = {
  /** `no-host`: the page's request did not get through to the host half. */
  reason: FailureCause | 'no-host'
  /** In the words of the server or of DSH, as plain text. */
  detail: string
}

/** With a `callId`, `progress` tells how the request is getting on. */
type CheckRequest = Route & { callId?: string }

export interface SavingsReport {
  savings: Savings
  /** Whether the counts outlast a restart. */
  kept: boolean
}

/** What the settings page can ask of the host half. */
export interface PageApi {
  /** Null for a model that DSH cannot describe. */
  limit: { payload: Route & { contextFillPercent: number }; result: ModelLimit | null }
  test: { payload: CheckRequest; result: TestResult }
  measure: { payload: CheckRequest; result: MeasureResult }
  progress: { payload: { callId: string; sessionId?: string }; result: CallProgress | null }
  /** What is wrong with the stored settings, including keys that DSH does not hand to the page. */
  faults: { payload: object; result: readonly SettingFault[] }
  savings: { payload: object; result: SavingsReport }
  'reset-savings': { payload: object; result: SavingsReport }
}
