package framework

// Suite says what a runner of tests runs around each test, though the test does not call it.
// A mark is the last name of an annotation or an attribute, or a tag in the doc comment.
//
//	class CartTest extends DatabaseTest {
//	    @BeforeEach void fill() {}  // AroundMarks
//	    @Test void total() {}       // TestMarks
//	}
type Suite struct {
	// A test is a function of test code whose name fits a pattern of Tests, or that has one of TestMarks.
	// Blocks are the calls that declare one in the body of its class.
	Tests, TestMarks, Blocks Words
	// Bases, if set, is patterns for an ancestor that the class of a test must have.
	Bases Words
	// Around is the names of the methods, own or inherited, that run around a test of their class.
	// Constructor may be one. So does each that has one of AroundMarks.
	Around, AroundMarks Words
	// Outer says that what runs around the tests of a class does so for those of the classes within it.
	Outer bool
	// Shared is the names of the functions that run around each test of their file, or of their package.
	Shared Words
	// Loose is like Shared, for the tests that are of no class.
	Loose Words
	// Sources are the marks that name a method which gives a test its arguments; by default, its namesake.
	Sources Words
	// Helpers are the marks that name a class, and the bases that have one as a type argument, whose HelperMembers run too.
	//	@ExtendWith(Database.class)
	Helpers, HelperMembers Words
}
