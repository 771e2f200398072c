"""What a city produces, builds, trains, researches and founds."""
