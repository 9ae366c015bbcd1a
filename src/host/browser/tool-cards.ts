import { createElement } from 'react'
import { type CardProps, ToolCard } from '../../page/card/tool-card.tsx'
import type { HostLink } from '../../page/page-host.ts'
import { type BrowserContext, fillSlot } from './context.ts'

export function addToolCards(ctx: BrowserContext, link: HostLink): void {
  for (const toolName of ['squeeze', 'squeeze_read']) {
    fillSlot(ctx, 'tool.call.toolview', toolName, (props: CardProps) =>
      createElement(ToolCard, { ...props, toolName, link }),
    )
  }
}
