package jvm

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var coroutines = &fw.Framework{
	Name:      "kotlinx.coroutines",
	Languages: kotlin,
	Prelude: `
-- kotlinx.coroutines.kt --
interface CoroutineScope
interface Job
interface Deferred<T> : Job { fun await(): T }
fun CoroutineScope.launch(context: Object = 0, start: Object = 0, f: CoroutineScope.() -> Object): Job
fun <T> CoroutineScope.async(context: Object = 0, start: Object = 0, f: CoroutineScope.() -> T): Deferred<T>
fun <T> withContext(context: Object, f: CoroutineScope.() -> T): T
fun <T> withTimeout(time: Object, f: CoroutineScope.() -> T): T
fun <T> runBlocking(context: Object = 0, f: CoroutineScope.() -> T): T
fun <T> coroutineScope(f: CoroutineScope.() -> T): T
-- kotlinx.coroutines.flow.kt --
interface Flow<T> { fun collect(f: (T) -> Object) }
interface SharedFlow<T> : Flow<T>
interface StateFlow<T> : SharedFlow<T> { val value: T }
class MutableStateFlow<T>(override val value: T) : StateFlow<T>
fun <T> MutableStateFlow<T>.update(f: (T) -> Object)
fun <T> MutableStateFlow<T>.asStateFlow(): StateFlow<T>
fun <T, R> Flow<T>.map(f: (T) -> R): Flow<R>
fun <T> Flow<T>.filter(f: (T) -> Object): Flow<T>
fun <T> Flow<T>.onEach(f: (T) -> Object): Flow<T>
fun <T> Flow<T>.first(): T
`,
}
