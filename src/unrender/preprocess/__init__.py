"""An image → black ink on white, as a network takes it. It knows no model."""
