package jvm

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

var junit = &fw.Framework{
	Name:      "JUnit",
	Languages: both,
	// With no Module, since TestNG and kotlin.test have a Test too.
	Macros: fw.Words("Test ParameterizedTest RepeatedTest TestFactory").Are(ir.MacroRule{Effect: ir.MarksTest}),
	Suite: &fw.Suite{
		TestMarks: "Test ParameterizedTest RepeatedTest TestFactory TestTemplate", Outer: true,
		AroundMarks: "BeforeEach AfterEach BeforeAll AfterAll Before After BeforeClass AfterClass BeforeMethod AfterMethod BeforeTest AfterTest DynamicPropertySource Parameters",
		Sources:     "MethodSource", Helpers: "ExtendWith ArgumentsSource",
		HelperMembers: "beforeAll afterAll beforeEach afterEach beforeTestExecution afterTestExecution postProcessTestInstance resolveParameter provideArguments",
	},
	Prelude: `
-- org.junit.java --
class Assert { static <T> T assertThrows(Class<T> c, Runnable r); static <T> T assertThrows(String s, Class<T> c, Runnable r); }
-- org.junit.jupiter.api.java --
class Assertions { static <T> T assertThrows(Class<T> c, Runnable r, Object... why); static <T> T assertInstanceOf(Class<T> c, Object... a); }
-- kotlin.test.kt --
fun <T> assertFailsWith(message: String = "", block: () -> Unit): T
fun <T> assertIs(value: Any, message: String = ""): T
fun <T> assertNotNull(value: T, message: String = ""): T
`,
}

var junit3 = &fw.Framework{Name: "JUnit 3", Languages: both, Suite: &fw.Suite{Tests: "test*", Bases: "TestCase", Around: "setUp tearDown"}}
