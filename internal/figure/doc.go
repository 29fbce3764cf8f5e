// Package figure describes a pane's picture and numbers once, for the terminal
// and for export as PNG, SVG or CSV.
package figure
