import { type DOMAttributes, type MouseEvent, useRef } from 'react'

/**
 * Handlers that make a double click on a button one press. The first click often puts something else under the
 * pointer: the next helper's Remove, Stop in place of Test, or the button that starts a paid measurement.
 */
export function useSinglePress(): Pick<DOMAttributes<Element>, 'onMouseDownCapture' | 'onClickCapture'> {
  const beganOnButton = useRef(false)
  const dropRepeat = (event: MouseEvent): void => {
    if (event.detail <= 1) beganOnButton.current = (event.target as Element).closest('button') !== null
    else if (beganOnButton.current) {
      event.preventDefault()
      event.stopPropagation()
    }
  }
  return { onMouseDownCapture: dropRepeat, onClickCapture: dropRepeat }
}
