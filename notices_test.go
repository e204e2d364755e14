package main

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gully/gully/internal/testbed"
)

// linkedModules returns the folder of each module that a program links on any system.
func linkedModules(program string) map[string]string {
	folders := map[string]string{}
	for _, system := range []string{"linux", "windows", "darwin"} {
		list := exec.Command("go", "list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}", program)
		list.Env = append(os.Environ(), "GOOS="+system, "GOARCH=amd64", "CGO_ENABLED=1")
		for line := range strings.Lines(string(testbed.Must(list.Output()))) {
			path, folder, _ := strings.Cut(strings.TrimSpace(line), " ")
			folders[path] = folder
		}
	}
	return folders
}

// licenceOf knows a module's licence by its wording. The first match counts.
func licenceOf(folder string) string {
	files := slices.Concat(testbed.Must(filepath.Glob(folder+"/LICENSE*")), testbed.Must(filepath.Glob(folder+"/COPYING*")))
	if len(files) != 1 {
		return "?"
	}
	text := strings.Join(strings.Fields(string(testbed.Must(os.ReadFile(files[0])))), " ")
	for _, licence := range []struct{ name, wording string }{
		{"Unlicense or BSD-3-Clause", "Unlicense OR BSD-3-Clause"},
		{"BSD-3-Clause", "endorse or promote products"},
		{"BSD-2-Clause", "Redistributions in binary form must reproduce"},
		{"Apache-2.0", "Apache License Version 2.0"},
		{"MIT", "Permission is hereby granted, free of charge"},
		{"ISC", "for any purpose with or without fee"},
	} {
		if strings.Contains(text, licence.wording) {
			return licence.name
		}
	}
	return "?"
}

func TestNoticesListWhatTheProgramsLink(t *testing.T) {
	listed := regexp.MustCompile("(?m)^\\| `.*\\|").FindAllString(string(testbed.Must(os.ReadFile("NOTICES.md"))), -1)
	editor, commands := linkedModules("."), linkedModules("./cmd/gully-cli")
	var linked []string
	for _, path := range slices.Sorted(maps.Keys(editor)) {
		in := "the editor"
		if commands[path] != "" {
			in = "both"
		}
		row := "| `" + path + "` | " + licenceOf(editor[path]) + " | " + in + " |"
		linked = append(linked, row)
		if !slices.Contains(listed, row) {
			t.Errorf("NOTICES.md lacks this row; read the licence, and add it:\n%s", row)
		}
	}
	for _, row := range listed {
		if !slices.Contains(linked, row) {
			t.Errorf("NOTICES.md has a row too many:\n%s", row)
		}
	}
}
