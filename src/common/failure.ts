/** An expected way for a call to end. It carries facts only: `tools/` turns them into sentences. */
export class Failure<Problem extends { code: string } = { code: string }> extends Error {
  readonly problem: Problem

  constructor(problem: Problem) {
    super(problem.code)
    this.problem = problem
    // An unread trace keeps its functions alive, and with them a call's material, in whoever holds the aborted signal.
    this.stack = problem.code
  }
}
