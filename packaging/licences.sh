# Sourced by scripts/release: gathers the licence texts of what a program contains.

# Works that a package embeds or compiles, whose terms do not lie in its own folder or one above. Paths are within its module.
declare -A EMBEDDED_LICENCES=(
  [fyne.io/fyne/v2]='AUTHORS'
  [fyne.io/fyne/v2/theme]='theme/font/LICENSE.txt theme/font/LICENSE_Inter.txt theme/font/LICENSE_DejaVu-Powerline.txt'
  [github.com/go-gl/glfw/v3.3/glfw]='glfw/LICENSE.md'
  [golang.org/x/image/font/gofont/gomedium]='font/gofont/ttfs/README'
)

print_licence() {
  printf '\n======== %s ========\n\n' "$1"
  cat "$2"
}

# licence_files prints a title and a path for each, with a tab between. It follows GOOS, GOARCH and CGO_ENABLED.
licence_files() {
  local package folder module top file
  go list -deps -f $'{{if and .Module (not .Module.Main)}}{{.ImportPath}}\t{{.Dir}}\t{{.Module}}\t{{.Module.Dir}}{{end}}' "$@" |
    while IFS=$'\t' read -r package folder module top; do
      for file in ${EMBEDDED_LICENCES[$package]:-}; do
        printf '%s: %s\t%s\n' "$module" "$file" "$top/$file"
      done
      while [[ $folder == "$top"* ]]; do
        for file in "$folder"/{LICENSE,COPYING,NOTICE,PATENTS}*; do
          [[ ! -f $file ]] || printf '%s: %s\t%s\n' "$module" "${file#"$top/"}" "$file"
        done
        folder=${folder%/*}
      done
    done | sort -u
}

# print_licences takes the programs' packages.
print_licences() {
  local title file goroot
  goroot=$(go env GOROOT)
  echo "The licences of the works in these programs. NOTICES.md lists them, with the credits for the fonts."
  print_licence Gully LICENSE
  for file in LICENSE PATENTS; do
    print_licence "$(go env GOVERSION): $file" "$goroot/$file"
  done
  licence_files "$@" | while IFS=$'\t' read -r title file; do
    print_licence "$title" "$file"
  done
  if [[ $(go env GOOS CGO_ENABLED) == $'windows\n1' ]]; then
    print_licence "MinGW-w64, of which only the runtime is linked" /usr/share/doc/mingw-w64-common/copyright
    print_licence "GCC, of which only the support library is linked, under its Runtime Library Exception" /usr/share/doc/gcc-mingw-w64-base/copyright
  fi
}
