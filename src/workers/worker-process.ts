import { type ChildProcess, fork } from 'node:child_process'
import { bytesIn, type Frame, receiveMessages, sendMessage } from './channel.ts'
import { type JobReply, type JobRequest, type Notice, type NoticeListeners, WorkerFailure } from './protocol.ts'

/** What Node needs to start on each system. The host's keys stay out of a process that parses strangers' files. */
const INHERITED_VARIABLES = /^(?:path|systemroot|windir|temp|tmp|tmpdir|(?:dy)?ld_library_path)$/i

/** The host's handle on one worker process, which runs one job at a time. */
export class WorkerProcess {
  /** By job: the size of its latest input here. */
  readonly latestBytes = new Map<string, number>()
  readonly #child: ChildProcess
  #job: (PromiseWithResolvers<JobReply> & NoticeListeners) | undefined
  #alive = true

  constructor(entry: URL, memoryBytes: number) {
    const inherited = Object.entries(process.env).filter(([name]) => INHERITED_VARIABLES.test(name))
    // Not written inline, because `fork`'s types lack `windowsHide`, which it passes on to `spawn`.
    const options = {
      // In the desktop app the executable is Electron, which would otherwise open a window.
      env: { ...Object.fromEntries(inherited), ELECTRON_RUN_AS_NODE: '1' },
      execArgv: [],
      serialization: 'advanced' as const,
      windowsHide: true,
    }
    this.#child = fork(entry, [String(memoryBytes)], { ...options, stdio: ['ignore', 'ignore', 'ignore', 'ipc'] })
    const receive = receiveMessages<JobReply>((reply) => this.#job?.resolve(reply))
    this.#child.on('message', (message: Notice | Frame) =>
      'notice' in message ? this.#job?.[message.notice]?.(message.place ?? '') : receive(message),
    )
    this.#child.on('error', (error) => this.stop(error.message))
    this.#child.on('exit', (code, signal) => this.stop(`it ended with ${signal ?? `exit code ${code}`}`))
    // The running job's deadline keeps the host alive. An idle worker must not.
    this.#child.unref()
    this.#child.channel?.unref()
  }

  get alive(): boolean {
    return this.#alive
  }

  async run(request: JobRequest, listeners: NoticeListeners): Promise<JobReply> {
    this.#job = { ...Promise.withResolvers<JobReply>(), ...listeners }
    this.latestBytes.set(request.name, bytesIn(request.input))
    sendMessage(this.#child, request).catch((error: Error) => this.stop(error.message))
    try {
      return await this.#job.promise
    } finally {
      this.#job = undefined
    }
  }

  stop(detail = 'it was stopped'): void {
    this.#job?.reject(new WorkerFailure({ code: 'worker-crashed', detail }))
    if (this.#alive) this.#child.kill('SIGKILL')
    this.#alive = false
  }
}
