package kernelgen

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/tools/go/packages"
)

const (
	modulePath      = "github.com/gully/gully"
	kernelPackage   = modulePath + "/internal/kernel"
	portablePackage = modulePath + "/internal/portable"
)

// module is the source of some packages, and of all in this module that they import.
type module struct {
	folder    string
	files     *token.FileSet
	packages  []*packages.Package
	functions map[*types.Func]source[*ast.FuncDecl]
	tables    map[types.Object]source[*ast.CompositeLit]
	changes   map[types.Object]token.Pos // where each variable, or a part of it, is assigned to
	// problems count only within a kernel, as other code uses names that are yet to be generated.
	problems []types.Error
}

type source[T ast.Node] struct {
	node T
	info *types.Info
}

// loadModule reads those of the packages that have kernels, or had.
func loadModule(folder string, patterns []string) (*module, error) {
	m := &module{
		folder: folder, files: token.NewFileSet(),
		functions: map[*types.Func]source[*ast.FuncDecl]{}, tables: map[types.Object]source[*ast.CompositeLit]{},
		changes: map[types.Object]token.Pos{},
	}
	config := &packages.Config{
		Dir: folder, Fset: m.files, Mode: packages.NeedName | packages.NeedFiles | packages.NeedModule,
		Env: append(os.Environ(), "CGO_ENABLED=0", "GOOS=linux", "GOARCH=amd64"),
	}
	all, err := packages.Load(config, patterns...)
	if err != nil {
		return nil, err
	}
	var wanted []string
	var root string
	for _, p := range all {
		if p.Module == nil && len(p.Errors) > 0 {
			return nil, p.Errors[0]
		} else if hasKernels(p) {
			wanted, root = append(wanted, p.PkgPath), p.Module.Dir
		}
	}
	if wanted == nil {
		return m, nil
	}
	config.Mode = packages.LoadAllSyntax | packages.NeedModule
	config.ParseFile = func(files *token.FileSet, name string, text []byte) (*ast.File, error) {
		return parse(files, name, text, strings.HasPrefix(name, root))
	}
	if m.packages, err = packages.Load(config, wanted...); err != nil {
		return nil, err
	}
	for p := range packages.Postorder(m.packages) {
		if p.Module != nil && p.Module.Main {
			err = errors.Join(err, m.index(p))
		}
	}
	return m, err
}

// directiveLine also matches a directive with a space in it, which is an error.
var directiveLine = regexp.MustCompile(`(?m)^// ?gully:kernel`)

func hasKernels(p *packages.Package) bool {
	for _, name := range p.GoFiles {
		text, _ := os.ReadFile(name) // the compiler reports a file that cannot be read
		if isGenerated(name) || directiveLine.Match(text) {
			return true
		}
	}
	return false
}

func isGenerated(name string) bool { return strings.HasPrefix(filepath.Base(name), generatedPrefix) }

// parse leaves out what has been generated, which may be stale, and the bodies of other modules' functions.
func parse(files *token.FileSet, name string, text []byte, isOurs bool) (*ast.File, error) {
	if isGenerated(name) {
		return parser.ParseFile(files, name, text, parser.PackageClauseOnly)
	}
	file, err := parser.ParseFile(files, name, text, parser.ParseComments|parser.SkipObjectResolution)
	if err == nil && !isOurs {
		for _, declaration := range file.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok {
				function.Body = nil
			}
		}
	}
	return file, err
}

func (m *module) index(p *packages.Package) error {
	for _, problem := range p.Errors {
		if problem.Kind == packages.ParseError {
			return problem
		}
	}
	m.problems = append(m.problems, p.TypeErrors...)
	for _, file := range p.Syntax {
		m.noteChanges(file, p.TypesInfo)
		for _, declaration := range file.Decls {
			if f, ok := declaration.(*ast.FuncDecl); ok && f.Body != nil {
				if function, ok := p.TypesInfo.Defs[f.Name].(*types.Func); ok {
					m.functions[function] = source[*ast.FuncDecl]{f, p.TypesInfo}
				}
			}
		}
	}
	for _, initialiser := range p.TypesInfo.InitOrder {
		if literal, ok := initialiser.Rhs.(*ast.CompositeLit); ok {
			m.tables[initialiser.Lhs[0]] = source[*ast.CompositeLit]{literal, p.TypesInfo}
		}
	}
	return nil
}

// noteChanges does not see a change by way of a pointer or a slice.
func (m *module) noteChanges(file *ast.File, info *types.Info) {
	var note func(target ast.Expr)
	note = func(target ast.Expr) {
		switch e := ast.Unparen(target).(type) {
		case *ast.Ident:
			m.changes[info.Uses[e]] = e.Pos()
		case *ast.IndexExpr:
			note(e.X)
		case *ast.SelectorExpr:
			note(e.X)
			note(e.Sel) // which may be another package's variable
		}
	}
	for node := range ast.Preorder(file) {
		switch statement := node.(type) {
		case *ast.AssignStmt:
			for _, target := range statement.Lhs {
				note(target)
			}
		case *ast.IncDecStmt:
			note(statement.X)
		}
	}
}

// position is a file, from the folder that the generator runs in, and a line.
func (m *module) position(at token.Pos) string {
	p := m.files.Position(at)
	if relative, err := filepath.Rel(m.folder, p.Filename); err == nil {
		p.Filename = relative
	}
	return fmt.Sprintf("%s:%d", p.Filename, p.Line)
}
