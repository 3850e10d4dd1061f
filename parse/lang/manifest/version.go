package manifest

import "github.com/Masterminds/semver/v3"

// Satisfies reports whether a version lies in a range such as "^1.2 || 2.x". What is no
// range, such as a tag or an address, is satisfied by none.
func Satisfies(version, wanted string) bool {
	if wanted == "" || wanted == "*" || wanted == version {
		return true
	}
	constraint, err := semver.NewConstraint(wanted)
	if err != nil {
		return false
	}
	parsed, err := semver.NewVersion(version)
	return err == nil && constraint.Check(parsed)
}
