"""Entry for crowd workers, by a link that carries their participant id."""
