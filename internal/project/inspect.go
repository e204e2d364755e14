package project

// readManifest is quick for a project of any size, as it decodes nothing else.
func readManifest(path string) (*manifest, error) { return withFile(path, (*reader).manifest) }

// Names lists a project's takes and then its bookmarks.
func Names(path string) (names []string, err error) {
	m, err := readManifest(path)
	if err != nil {
		return nil, err
	}
	for _, take := range m.allTakes() {
		names = append(names, take.Name)
	}
	return names, nil
}

// IsIntact reports whether path is a project whose manifest can be read.
func IsIntact(path string) bool {
	_, err := readManifest(path)
	return err == nil
}

// HasBeenEdited reports whether path is a project that the editor has saved. Only the editor stores a view.
func HasBeenEdited(path string) bool {
	m, err := readManifest(path)
	return err == nil && m.View != nil
}
