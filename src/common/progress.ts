/** What a running call is doing now. */
export type Progress =
  | { stage: 'opening' | 'downloading' | 'converting' | 'comparing' | 'querying' | 'checking' }
  | { stage: 'files' | 'pages' | 'scans' | 'documents'; done: number; total: number }
  | { stage: 'waiting' | 'answering'; model: string; part?: { number: number; count: number } }

export type OnProgress = (progress: Progress) => void

export type CallProgress = Progress & { seconds: number }
