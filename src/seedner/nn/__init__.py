"""The small networks over tokens: the boundary model, the taggers and their trainer."""
