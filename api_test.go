package main

import (
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/gully/gully/internal/testbed"
)

var update = flag.Bool("update", false, "add new names to the listing of promises")

func TestTheGoAPIIsAsPromised(t *testing.T) {
	exports, public := map[string]string{}, []string(nil)
	for line := range strings.Lines(string(testbed.Must(exec.Command("go", "list", "-export", "-f", "{{.Name}} {{.ImportPath}} {{.Export}}", "./...").Output()))) {
		fields := strings.SplitN(strings.TrimSpace(line), " ", 3)
		if path := fields[1]; fields[0] != "main" && !strings.Contains(path, "/internal") {
			exports[path], public = fields[2], append(public, path)
		}
	}
	imports := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	var offered []string
	for _, path := range public {
		scope := testbed.Must(imports.Import(path)).Scope()
		for _, name := range scope.Names() {
			if token.IsExported(name) {
				offered = append(offered, describe(t, scope.Lookup(name))...)
			}
		}
	}
	testbed.Promises(t, "testdata/promised/go.txt", offered, nil, *update)
}

// describe has a line for a name, and one for each field and method that it has or embeds.
func describe(t *testing.T, object types.Object) []string {
	spell := func(kind types.Type) string {
		if signature, ok := kind.(*types.Signature); ok {
			kind = types.NewSignatureType(nil, nil, nil, unnamed(signature.Params()), unnamed(signature.Results()), signature.Variadic())
		}
		return types.TypeString(kind, func(p *types.Package) string {
			if strings.Contains(p.Path(), "/internal") {
				t.Errorf("%s shows a type of %s", object.Name(), p.Path())
			}
			return p.Name()
		})
	}
	name := object.Pkg().Name() + "." + object.Name()
	if _, isType := object.(*types.TypeName); !isType {
		return []string{name + " " + spell(object.Type())}
	}
	lines := []string{name + " type"}
	for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
		if method.Obj().Exported() {
			lines = append(lines, fmt.Sprintf("%s.%s %s", name, method.Obj().Name(), spell(method.Type())))
		}
	}
	var addFields func(kind types.Type)
	addFields = func(kind types.Type) {
		if pointer, ok := kind.(*types.Pointer); ok {
			kind = pointer.Elem()
		}
		structure, ok := kind.Underlying().(*types.Struct)
		for i := 0; ok && i < structure.NumFields(); i++ {
			field := structure.Field(i)
			if field.Exported() {
				lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s.%s %s %s", name, field.Name(), spell(field.Type()), structure.Tag(i))))
			}
			if field.Embedded() {
				addFields(field.Type())
			}
		}
	}
	addFields(object.Type())
	if types.IsInterface(object.Type()) {
		t.Errorf("%s is an interface, which could never gain a method", name)
	}
	return lines
}

func unnamed(list *types.Tuple) *types.Tuple {
	var bare []*types.Var
	for v := range list.Variables() {
		bare = append(bare, types.NewParam(token.NoPos, nil, "", v.Type()))
	}
	return types.NewTuple(bare...)
}
