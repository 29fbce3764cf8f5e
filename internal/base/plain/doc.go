// Package plain keeps text from files and other users harmless wherever it is shown.
package plain
