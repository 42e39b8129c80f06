// Package profiles holds the example profiles, which ship inside the program.
package profiles

import "embed"

// Files are the examples, one Profile each.
//
//go:embed *.yaml
var Files embed.FS
