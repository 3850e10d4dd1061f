package tools_test

import "testing"

// In each file, start passes a closure on, direct only calls one, idle never reads its own, and hider has a namesake.
const closures = `
-- php.php --
<?php
function touch_php($row) {}
function start($rows) {
    $each = function ($row) { touch_php($row); };
    array_map($each, $rows);
}
function direct() { $each = fn () => 1; $each(); }
function idle() { $each = fn () => 1; }
function hider($each) { return $each; }
function twice($rows) {
    $each = fn () => 1;
    array_map($each, $rows);
    $each = fn () => 2;
    usort($rows, $each);
}
-- rb.rb --
def touch_rb(row); end
def start(rows)
  each = ->(row) { touch_rb(row) }
  rows.map(&each)
end
def direct; each = -> { 1 }; each.call; end
def idle; each = -> { 1 }; nil; end
def hider(each); puts each; end
-- kt.kt --
fun touch_kt(row: Int) {}
fun start(rows: List<Int>) {
    val each = { row: Int -> touch_kt(row) }
    rows.forEach(each)
}
fun direct() { val each = { 1 }; each(); each.invoke() }
fun idle() { val each = { 1 } }
fun hider(each: Int) { println(each) }
val shared = { row: Int -> row }
-- far.kt --
fun far(rows: List<Int>) { rows.map(shared) }
-- cpp.cpp --
void touch_cpp(int row) {}
void start(int* rows) {
    auto each = [](int row) { touch_cpp(row); };
    std::for_each(rows, rows + 1, each);
}
void direct() { auto each = [] { return 1; }; each(); }
void idle() { auto each = [] { return 1; }; }
int hider(int each) { return each; }
`

func TestAClosureInAVariableIsReachedWhereThatIsRead(t *testing.T) {
	r := openText(t, closures)
	for _, module := range []string{"php", "rb", "kt", "cpp"} {
		r.Says("ancestors_of name=touch_"+module, "] 2 transitive", module+":start function", "[2 hops, reference]")
		r.Says("callers_of name="+module+":direct.each", "] 1 caller", "!reference")
		r.Says("callers_of name="+module+":idle.each", "] 0 callers")
	}
	r.Says("callers_of name=php:twice.each", "array_map", "!usort")
	r.Says("callers_of name=php:twice.each#2", "usort", "!array_map")
	r.Says("callers_of name=shared", "far:far")
}
