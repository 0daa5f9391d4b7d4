public class Shelf {
    public void add(String name, int count) { throw new UnsupportedOperationException(); }
    public String first() { throw new UnsupportedOperationException(); }
    public double price(double each) { throw new UnsupportedOperationException(); }
}
