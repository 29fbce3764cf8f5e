// Package files is the one way to a user's files, so that the server can confine
// every path to a student's folder.
package files
