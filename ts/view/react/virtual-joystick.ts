import {
  createContext,
  createElement,
  useContext,
  useEffect,
  useRef,
  type CSSProperties,
  type ReactNode,
} from 'react';
import { checkOptionKeys } from '../../../bindings/check-options.js';
import { RetickError } from '../../../bindings/errors.js';
import type { Stick } from '../devices/stick.js';
import { JOYSTICK_KEYS, TouchJoystick, type TouchJoystickOptions } from '../devices/touch-joystick.js';

export interface VirtualJoystickProviderProps extends TouchJoystickOptions {
  /** For the element that wraps the children and takes the touches. It fills its parent by default. */
  readonly className?: string;
  readonly style?: CSSProperties;
  readonly children?: ReactNode;
}

const CENTRED: Stick = { x: 0, y: 0 };
const JoystickContext = /* @__PURE__ */ createContext<{ readonly current: Stick } | undefined>(undefined);

/** Shows a joystick wherever a finger lands on its children, other than on a button, link or field. */
export function VirtualJoystickProvider(props: VirtualJoystickProviderProps): ReactNode {
  checkOptionKeys('<VirtualJoystickProvider>', props, {
    ...JOYSTICK_KEYS,
    className: true,
    style: true,
    children: true,
  });
  const { radiusPx, deadZone, color, className, children } = props;
  const zone = useRef<HTMLDivElement>(null);
  const joystick = useRef(CENTRED);

  useEffect(() => {
    if (!zone.current) return;
    const device = new TouchJoystick(zone.current, { radiusPx, deadZone, color });
    joystick.current = device;
    return () => device.dispose();
  }, [radiusPx, deadZone, color]);

  const style = className ? props.style : { width: '100%', height: '100%', ...props.style };
  return createElement(
    JoystickContext.Provider,
    { value: joystick },
    createElement('div', { ref: zone, className, style }, children),
  );
}

/** A ref to read in `drainInputs`. Moving the stick renders nothing. */
export function useVirtualJoystick(): { readonly current: Stick } {
  const joystick = useContext(JoystickContext);
  if (!joystick) {
    throw new RetickError('BadDependency', 'useVirtualJoystick needs a <VirtualJoystickProvider> above it');
  }
  return joystick;
}
