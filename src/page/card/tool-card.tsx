import { type ReactElement, useCallback, useMemo, useState } from 'react'
import { isContradicted, isDoubtful } from '../../tools/report.ts'
import type { HostLink } from '../page-host.ts'
import { SayContext, sayWith, type Translate, useSay } from '../words/say.ts'
import { Answer } from './answer.tsx'
import { type Asked, askedIn, type CallBlock } from './call.ts'
import { type CallResult, resultOf } from './call-result.ts'
import { Contradictions, Evidence, type OpenFile } from './evidence.tsx'
import { FileList } from './file-list.tsx'
import { pathToOpen } from './places.ts'
import { Progress } from './progress.tsx'
import { Queries } from './queries.tsx'
import { ShortList } from './short-list.tsx'
import { SourceName } from './source-name.tsx'

/** What DSH gives the view of a tool call. Only 0.2 has a `phase`. */
export interface CardProps {
  t: Translate
  toolName: string
  callId: string
  sessionId?: string
  phase?: 'preparing' | 'start' | 'result'
  block: CallBlock
  home?: string
  openFile?: OpenFile
}

const SOURCES_AT_FIRST = 4
const SENTENCES_AT_FIRST = 3

export function ToolCard(props: CardProps & { link: HostLink }): ReactElement {
  const { t, toolName, callId, sessionId, phase, block, home, openFile, link } = props
  const say = sayWith(t)
  const asked = useMemo(() => askedIn(block), [block])
  const result = block.kind === 'tool-result' ? resultOf(block, asked, say) : undefined
  const ask = useCallback(
    async (signal: AbortSignal) =>
      phase !== 'preparing' && link.host ? link.host.call('progress', { callId, sessionId }, signal) : null,
    [link, phase, callId, sessionId],
  )
  const open: OpenFile | undefined =
    openFile && ((path, options) => openFile(pathToOpen(path, home, result?.directory), options))
  return (
    <SayContext.Provider value={say}>
      <div className="squeeze squeeze-call" data-state={result?.state ?? 'running'}>
        <div className="squeeze-call-head">
          <strong>{toolName}</strong>
          <ShortList
            className="squeeze-sources"
            limit={SOURCES_AT_FIRST}
            items={asked.sources.map((label) => (
              <li key={label}>
                <SourceName label={label} />
              </li>
            ))}
          />
          {result && result.state !== 'done' && (
            <span role="status" className="squeeze-tag" data-tag={result.state}>
              {say(`card.${result.state}`)}
            </span>
          )}
        </div>
        <Request {...asked} />
        {result ? <Result {...result} openFile={open} /> : <Progress ask={ask} startedMs={block.time} />}
      </div>
    </SayContext.Provider>
  )
}

function Request({ question, narrowing, isOutline, isComparison }: Asked): ReactElement {
  const say = useSay()
  const limits = narrowing.map(({ name, items }) => {
    const isWords = name === 'find' || name === 'search'
    return say(`asked.${name}`, { items: items.map((item) => (isWords ? `“${item}”` : item)).join(', ') })
  })
  return (
    <>
      <p className="squeeze-question" dir="auto">
        {question}
      </p>
      <p className="squeeze-question squeeze-aside">
        {[...(isOutline ? [say('asked.outline')] : []), ...(isComparison ? [say('asked.diff')] : []), ...limits].join(
          ' · ',
        )}
      </p>
    </>
  )
}

function Result(result: CallResult & { openFile?: OpenFile }): ReactElement {
  const { causes, notices = [], body, queries = [], claims = [], files = [], facts = [], agentText, openFile } = result
  const say = useSay()
  return (
    <>
      {causes && <Sentences sentences={causes} />}
      <Contradictions claims={claims.filter(isContradicted)} openFile={openFile} />
      {notices.map(({ badge, sentences }) => (
        <div key={badge} className="squeeze-notice">
          <span className="squeeze-tag" data-tag={badge}>
            {say(`badge.${badge}`)}
          </span>
          <Sentences sentences={sentences} />
        </div>
      ))}
      <Queries queries={queries} />
      {body && <Answer {...body} doubted={claims.filter(isDoubtful)} />}
      <Evidence claims={claims.filter((claim) => !isContradicted(claim))} openFile={openFile} />
      <FileList groups={files} />
      <p className="squeeze-aside">{facts.join(' · ')}</p>
      {agentText && <AgentText text={agentText} />}
    </>
  )
}

function Sentences({ sentences }: { sentences: string[] }): ReactElement {
  const items = [...new Set(sentences)].map((sentence) => <li key={sentence}>{sentence}</li>)
  return <ShortList className="squeeze-sentences" items={items} limit={SENTENCES_AT_FIRST} />
}

function AgentText({ text }: { text: string }): ReactElement {
  const say = useSay()
  const [isOpen, setOpen] = useState(false)
  return (
    <div>
      <button type="button" className="squeeze-more" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        {say('card.agentText')}
      </button>
      {isOpen && (
        <p className="squeeze-agent-text" lang="en">
          {text}
        </p>
      )}
    </div>
  )
}
