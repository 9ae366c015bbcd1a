import answer from './styles/answer.css'
import command from './styles/command.css'
import form from './styles/form.css'
import savings from './styles/savings.css'
import settingsCard from './styles/settings-card.css'
import toolCard from './styles/tool-card.css'

export function addStyles(): () => void {
  const style = document.createElement('style')
  style.textContent = [form, savings, settingsCard, toolCard, answer, command].join('')
  document.head.append(style)
  return () => style.remove()
}
