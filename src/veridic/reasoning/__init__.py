"""From a question to a reply: the grammar proposes readings, the disposer judges them, and the VM answers."""
