package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var react = &fw.Framework{
	Name:      "React",
	Languages: scripts,
	Prelude: `
-- react.ts --
interface Context<T> { value: T; Provider: FC<{ value: T }>; }
interface RefObject<T> { current: T; }
type MutableRefObject<T> = RefObject<T>;
type FC<P> = (props: P) => any;
type FunctionComponent<P> = FC<P>;
type VFC<P> = FC<P>;
type ComponentType<P> = FC<P>;
type Dispatch<A> = (action: A) => void;
type SetStateAction<S> = S | ((old: S) => S);
type PropsWithChildren<P> = P;
declare class Component<P, S> { props: P; state: S; }
declare class PureComponent<P, S> extends Component<P, S> {}
declare function memo<F>(component: F, equal?): F;
declare function forwardRef<R, P, F extends (props: P, ref) => any>(render: F): F;
declare function useCallback<F>(f: F, deps?): F;
declare function useMemo<T>(make: () => T, deps?): T;
declare function useRef<T>(initial?: T): RefObject<T>;
declare function useState<T>(initial?: T | (() => T)): [T, (next: T | ((old: T) => T)) => void];
declare function useReducer<S, A>(reducer: (state: S, action: A) => S, initial?, init?): [S, Dispatch<A>];
declare function createContext<T>(initial?: T): Context<T>;
declare function useContext<T>(context: Context<T>): T;
-- global.ts --
declare namespace React {
  type FC<P> = (props: P) => any; type VFC<P> = FC<P>; type FunctionComponent<P> = FC<P>; type ComponentType<P> = FC<P>;
  type Dispatch<A> = (action: A) => void; type SetStateAction<S> = S | ((old: S) => S); type PropsWithChildren<P> = P;
}
`,
	Reflection: fw.Reflection{
		Hooks: []fw.Convention{
			{Names: ".render .componentDid* .componentWill* .UNSAFE_* .shouldComponentUpdate .getSnapshotBeforeUpdate .getDerivedStateFrom* " +
				".getChildContext .defaultProps .propTypes .displayName .contextType"},
		},
	},
}
