"""The school: word problems that are generated from stories, and the order in which a learner meets them."""
