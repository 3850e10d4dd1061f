package jvm

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var mockito = &fw.Framework{
	Name:      "Mockito",
	Languages: both,
	Matchers:  "verify should when any isA eq same argThat assertArg capture anyString",
	Prelude: `
-- org.mockito.java --
class ArgumentMatchers { static <T> T any(); static <T> T any(Class<T> c); static <T> T isA(Class<T> c); static <T> T eq(T t); static <T> T same(T t); static String anyString(); static int anyInt(); static long anyLong(); static boolean anyBoolean(); }
class Mockito extends ArgumentMatchers {
  static <T> T mock(Class<T> c, Object... a); static <T> T spy(T t); static <T> T spy(Class<T> c); static <T> T verify(T t, Object... mode); static InOrder inOrder(Object... a);
  static Stubber doReturn(Object... a); static Stubber doThrow(Object... a); static Stubber doAnswer(Object a); static Stubber doNothing();
}
interface Stubber { <T> T when(T t); }
interface InOrder { <T> T verify(T t, Object... mode); }
class ArgumentCaptor<T> { static <U> ArgumentCaptor<U> forClass(Class<U> c); T capture(); T getValue(); java.util.List<T> getAllValues(); }
`,
}
