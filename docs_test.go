package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

var (
	codeBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	codeSpan  = regexp.MustCompile("`[^`\n]+`")
	link      = regexp.MustCompile(`\]\(([^)#]*)(?:#([^)]+))?\)`)
	heading   = regexp.MustCompile(`(?m)^#+ (.+)$`)
	flagName  = regexp.MustCompile("[` ](--[a-z][a-z0-9-]*)")
	// outsideGully are commands that need a clone, a download or root. CI and scripts/check-release run most of those.
	outsideGully = regexp.MustCompile(`(?m)^(\w+=\S+ )*(scripts/|go |git |sudo |tar |install )`)
)

// docsFiles lists every page, picture and recipe under docs.
func docsFiles() (files []string) {
	testbed.Must(0, filepath.WalkDir("docs", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, path)
		}
		return err
	}))
	return files
}

// pages maps the path of each page to its text.
func pages() map[string]string {
	all := map[string]string{}
	for _, file := range append(docsFiles(), "README.md", "CHANGELOG.md") {
		if filepath.Ext(file) == ".md" {
			all[file] = string(testbed.Must(os.ReadFile(file)))
		}
	}
	return all
}

func blocks(page, language string) (found []string) {
	for _, block := range codeBlock.FindAllStringSubmatch(page, -1) {
		if block[1] == language {
			found = append(found, block[2])
		}
	}
	return found
}

// A page's commands run in order, in a folder that has only the files which its reader is taken to have.
func TestTheManualsCommandsRun(t *testing.T) {
	testbed.NeedGL(t)
	programs := t.TempDir()
	given := t.TempDir()
	shell := func(t *testing.T, folder, script string) {
		t.Helper()
		c := exec.Command("bash", "-euo", "pipefail", "-c", script)
		c.Dir = folder
		c.Env = []string{"PATH=" + programs + ":" + os.Getenv("PATH"), "HOME=" + t.TempDir()}
		if out, err := c.CombinedOutput(); err != nil {
			t.Fatalf("%s\n%v: %s", script, err, out)
		}
	}
	if out, err := exec.Command("go", "build", "-o", programs, "./cmd/gully-cli").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	shell(t, programs, "ln -s gully-cli gully")
	shell(t, given, `gully erode --size 128 --cell 30 -o dem.tif
		gully erode --preset island --size 128 -o island.gully
		gully erode --size 128 -o valley.gully`)
	for file, page := range pages() {
		scripts := slices.DeleteFunc(blocks(page, "sh"), outsideGully.MatchString)
		if len(scripts) == 0 {
			continue
		}
		t.Run(strings.TrimPrefix(file, "docs/"), func(t *testing.T) {
			t.Parallel()
			folder := t.TempDir()
			testbed.Must(0, os.CopyFS(folder, os.DirFS(given)))
			testbed.Must(0, os.CopyFS(filepath.Join(folder, "docs", "recipes"), os.DirFS("docs/recipes")))
			for _, script := range scripts {
				shell(t, folder, script)
			}
		})
	}
}

func TestTheManualsRecipesParse(t *testing.T) {
	for file, page := range pages() {
		for _, text := range blocks(page, "toml") {
			if !strings.Contains(text, "[[stage]]") { // a part of a recipe
				text += "\n[[stage]]\nname = \"scree\"\nprocess = \"thermal\""
			}
			if _, err := sim.ParseRecipe([]byte(text)); err != nil {
				t.Errorf("%s: %v", file, err)
			}
		}
	}
}

func flagsIn(text string) (flags []string) {
	for _, match := range flagName.FindAllStringSubmatch(text, -1) {
		flags = append(flags, match[1])
	}
	return flags
}

func promisedFlags() []string {
	return flagsIn(string(testbed.Must(os.ReadFile("testdata/promised/commands.txt"))))
}

func TestTheManualNamesOnlyFlagsThatExist(t *testing.T) {
	exist := append(promisedFlags(), "--help")
	for file, page := range pages() {
		for _, span := range codeSpan.FindAllString(codeBlock.ReplaceAllString(page, ""), -1) {
			if !strings.HasPrefix(span, "`--") && !strings.HasPrefix(span, "`gully") {
				continue
			}
			for _, flag := range flagsIn(span) {
				if !slices.Contains(exist, flag) {
					t.Errorf("%s names %s", file, flag)
				}
			}
		}
	}
}

func TestTheManualsReferenceNamesEveryFlag(t *testing.T) {
	var named []string
	for file, page := range pages() {
		if strings.HasPrefix(file, "docs/manual/reference/") {
			named = append(named, flagsIn(strings.ReplaceAll(page, "[--", " --"))...)
		}
	}
	for _, flag := range promisedFlags() {
		if !slices.Contains(named, flag) {
			t.Errorf("the reference lacks %s", flag)
		}
	}
}

// anchors lists the names by which links reach a page's headings.
func anchors(page string) (names []string) {
	punctuation := regexp.MustCompile(`[^\pL\pN_ -]`)
	for _, match := range heading.FindAllStringSubmatch(page, -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return names
}

// indexOf gives the page that must list a page.
func indexOf(page string) string {
	const manualIndex = "docs/manual/README.md"
	if strings.HasPrefix(page, "docs/manual/") && page != manualIndex {
		return manualIndex
	}
	return "README.md"
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	all := pages()
	listed := map[string]bool{}
	for file, page := range all {
		for _, match := range link.FindAllStringSubmatch(codeBlock.ReplaceAllString(page, ""), -1) {
			path, anchor := match[1], match[2]
			if strings.HasPrefix(path, "https://") {
				continue
			}
			target := file
			if path != "" {
				target = filepath.Join(filepath.Dir(file), path)
			}
			if filepath.Ext(target) != ".md" || file == indexOf(target) {
				listed[target] = true
			}
			_, err := os.Stat(target)
			if err != nil || anchor != "" && !slices.Contains(anchors(all[target]), anchor) {
				t.Errorf("%s has a dead link to %s#%s", file, path, anchor)
			}
		}
	}
	for _, file := range docsFiles() {
		if !listed[file] {
			t.Errorf("%s is a page that its index does not list, or a file that no page shows", file)
		}
	}
}
