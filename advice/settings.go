package advice

// Settings returns the settings that m names, which are its remedies, with those of the messages in it.
func (m *Message) Settings() (settings []Setting) {
	for _, arg := range m.args {
		switch arg := arg.(type) {
		case Setting:
			settings = append(settings, arg)
		case *Message:
			settings = append(settings, arg.Settings()...)
		}
	}
	return settings
}
