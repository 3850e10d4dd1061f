package parse

// Reads returns a test of whether a file's name alone makes it source code or a manifest of the selection.
func (s Selection) Reads() func(name string) bool {
	r := s.roles()
	return func(name string) bool {
		return r.byExtension[extension(name)] != nil || r.namesManifest(name) || oftenIncluded(name) ||
			r.shared[extension(name)] && mayBeTemplate(languages, name)
	}
}
