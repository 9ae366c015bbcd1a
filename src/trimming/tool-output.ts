/** A stream of a command, of which DSH's shell tool returned only the end. */
export interface CutStream {
  name: 'stdout' | 'stderr'
  /** Absent where DSH did not keep all of it, or the agent's tools cannot open the file. */
  wholePath?: string
}

export interface ToolOutput {
  conversation: string
  toolName: string
  text: string
  signal: AbortSignal
  /** Saves the text in the host's spill store, and gives a path that the agent's tools can open, and what the text lacks. */
  save(): Promise<{ path: string; cutStreams: CutStream[] }>
}
