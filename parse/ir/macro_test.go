package ir

import "testing"

func TestMacros(t *testing.T) {
	var macros Macros
	macros.Add(
		MacroRule{Name: "by_*", Effect: Resembles}, MacroRule{Name: "by_sql"}, MacroRule{Name: "*Mailer", Effect: LendsMethods},
		MacroRule{Name: "Data", Module: "lib", Effect: Getters | Setters},
	)
	for name, want := range map[string]Effect{"by_id": Resembles, "by_": 0, "by_sql": 0, "UserMailer": LendsMethods, "Mailers": 0, "Data": 0} {
		if got := macros.Find(name, ^Effect(0)).Effect; got != want {
			t.Errorf("Find(%q) has the effect %b, want %b", name, got, want)
		}
	}
	for module, want := range map[string]Effect{"lib": Getters | Setters, "other": 0} {
		if got := macros.Effect("Data", func(m string) bool { return m == module }); got != want {
			t.Errorf("with %s imported, the effect is %b, want %b", module, got, want)
		}
	}
}
