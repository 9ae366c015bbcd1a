import { onTestFinished } from 'vitest'
import { CARD_SETTINGS } from './card-scenarios.ts'
import { openPage } from './open-page.ts'

/** A call's way through DSH 0.2's tool pipeline, as its source describes it. */
function runTool(plugin, name, args, signal) {
  const { execute, output } = plugin.tools.get(name)
  const execution = plugin.execution(name, signal)
  return plugin.root.waterfall('tools/execute', execution, () =>
    execute(args, execution).then(
      (value) => ({ isError: false, content: output.render(args, value), meta: output.presentationMeta(args, value) }),
      ({ message }) => ({ isError: true, content: [{ type: 'text', text: `Error: ${message}` }] }),
    ),
  )
}

/** A chat in the stand-in for DSH 0.2. `props` go to each card, in place of the usual ones. */
export async function openStandInChat({ props, ...options }, language = 'en', colorScheme = 'light') {
  const { page, plugin } = await openPage({ config: CARD_SETTINGS, windows: { two: { window: 8192 } }, ...options })
  await page.evaluate((chosen) => window.dsh.publish({ language: chosen, opened: [] }), language)
  await page.emulateMedia({ colorScheme })
  const card = page.locator('.squeeze-call')
  const draw = (toolName, phase, block) =>
    page.evaluate(
      (all) => {
        const openFile = (...args) => window.dsh.state.opened.push(args.filter(Boolean))
        window.dsh.show(`tool.call.toolview ${all.toolName}`, { ...all, openFile: window.openFile ?? openFile })
      },
      { toolName, phase, block, callId: 'call', sessionId: 'conversation', ...props },
    )
  const stopping = new AbortController()
  return {
    page,
    card,
    draw,
    takesLines: true,
    opened: () => page.evaluate(() => window.dsh.state.opened),
    stop: () => stopping.abort(),
    async call(name, given, helper = () => 'The answer.') {
      plugin.reply = async (request) => {
        const reply = await helper(request)
        if (reply === 400) return { failure: { code: 'INVALID_REQUEST', message: 'Refused' } }
        return reply === 401 ? { failure: { code: 'AUTH', message: '{"error":"Wrong key"}' } } : reply
      }
      const args = name === 'squeeze' ? { prompt: 'What does it say?', ...given } : given
      const argsRaw = JSON.stringify(args)
      await draw(name, 'start', { argsRaw, time: Date.now() })
      const drawn = runTool(plugin, name, args, stopping.signal).then((result) =>
        draw(name, 'result', { kind: 'tool-result', call: { argsRaw }, ...result }),
      )
      // A test may end before its call does, whose result must be drawn before the page closes.
      onTestFinished(() => {
        stopping.abort()
        return drawn
      })
      return card
    },
  }
}
