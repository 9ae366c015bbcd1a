import type { commandEn } from './command.en.ts'

export const commandZh: typeof commandEn = {
  'command.line.keptOutSince': '自 {day} 起，已有 {chars} 个字符未进入对话。',
  'command.line.keptOut': '本次运行中，已有 {chars} 个字符未进入对话。',
  'command.line.call': '1 次调用读取了 {read} 个字符，返回 {returned} 个；精简省去 {trimmed} 个。',
  'command.line.calls': '{count} 次调用读取了 {read} 个字符，返回 {returned} 个；精简省去 {trimmed} 个。',
  'command.line.discounted': '读取的字符中有 {chars} 个不算节省：此前已计入，或超出了 DSH 允许进入对话的长度。',
  'command.line.tokens': '助手模型 {model} 的 token 用量：输入 {input}，输出 {output}。',
  'command.line.trimsAbove': '精简已开启，适用于超过 {chars} 个字符的输出。',
  'command.line.trimOn': '精简已开启：过长的工具输出会写入磁盘，对话中只留一份回执。',
  'command.line.trimOff': '精简已关闭。',
  'command.line.notSwitched': '未能切换精简：{reason}。请改在插件配置中设置 trimToolOutput。',
  'command.line.fallbackOn': '模型（回退已开启）：',
  'command.line.fallbackOff': '模型（回退已关闭）：',
  'command.line.model': '- {nickname}：最多约 {chars} 个字符{rest}',
  'command.line.unsizedModel': '- {nickname}：长度上限未知{rest}',
  'command.line.usage': '请使用 /squeeze、/squeeze trim on 或 /squeeze trim off。',
  'command.line.invalid': '设置无效：{fault}。请到{place}更正。在此之前，{effect}。',

  'command.fault.section': '已保存的设置无法按键值对读取',
  'command.fault.misplaced': '已保存的键 {name} 不是设置项，助手模型应写在 `models` 中',
  'command.fault.value': '设置项 `{key}` 必须是{expected}',
  'command.fault.model': '设置项 `models` 中的第 {number} 个助手模型{flaw}',

  'command.expected.range': '介于 {min} 和 {max} 之间的数字',
  'command.expected.atLeast': '不小于 {min} 的数字',
  'command.expected.names': '工具名称的列表',
  'command.expected.models': '助手模型的列表',
  'command.expected.either': '“{one}”或“{other}”',
  'command.expected.text': '文本',

  'command.flaw.entry': '必须包含 `nickname`、`provider` 和 `model` 三个键',
  'command.flaw.surplus': '超出了 {max} 个的上限',
  'command.flaw.nickname': '需要一个 `nickname`：以字母开头，最多 20 个小写字母、数字或连字符',
  'command.flaw.id': '需要一个 `{key}`，即 DSH 中的 ID（文本）',
  'command.flaw.value': '的 `{key}` 不是{expected}',
  'command.flaw.clash': '的 {key} 与前面的一个相同',

  'command.place.file': '该 profile 的 cordis.patch.yml（DSH 0.1 为 settings.yaml）中的 dsh-squeeze 条目',
  'command.place.page': '本插件的设置页面',

  'command.effect.noTrimming': '不会精简任何输出',
  'command.effect.value': '按 {value} 处理',
  'command.effect.modelUnused': '不使用该模型，也不会用其他模型代替',
  'command.effect.noModel': '不会向任何模型发送内容',
}
